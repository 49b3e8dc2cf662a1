"""Reading and checking what people write: component files, configs, options and positions."""
