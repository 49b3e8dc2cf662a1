"""Pictures of positions. A game draws one scene of shapes and text, which is written as SVG or as pixels."""
