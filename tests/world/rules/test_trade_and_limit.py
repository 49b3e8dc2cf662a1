"""The trade zone, and how many developments a player may hold."""

import pytest

from .scene import scene

CARDS = ["Investor Network", "Gene Sequencer", "Tranquilliser Kit", "Tower Crane"]
NEW = "Field Guide"
LIMITS = [(4, 1), (5, 2), (9, 2), (10, 3), (14, 3), (15, 4), (20, 4)]


def asking(hand=(), **state):
    game = scene("trade zone", players=3, developments=[list(hand), [], [NEW]], **state)
    game.play(f"ask for {NEW}")
    return game


def test_ruling_14_the_receiver_names_a_card_of_any_other_player():
    game = scene("trade zone", players=3, developments=[[CARDS[0]], [CARDS[1]], [NEW]])
    assert game.legal() == {"pass", f"ask for {CARDS[1]}", f"ask for {NEW}"}


@pytest.mark.parametrize(("answer", "hands"), [("accept", [[NEW], [], []]), ("refuse", [[], [], [NEW]])])
def test_ruling_14_the_holder_answers_in_a_step_of_their_own_and_no_dice_are_rolled(answer, hands):
    game = asking()
    assert (game.decision, game.legal(), game["rolls"]) == (("consent", 2), {"accept", "refuse"}, [])
    game.play(answer)
    assert (game["developments"], game.decision, game["rolls"]) == (hands, ("act", 1), [])


def test_a_card_that_was_given_away_no_longer_helps():
    game = scene("trade zone", "main street", players=3, developments=[[], [CARDS[0]], []])
    game.play(f"ask for {CARDS[0]}", "accept", "shop")
    assert game.roll == ("finance", 3, 0, 6)


@pytest.mark.parametrize(("entertainment", "limit"), LIMITS)
def test_ruling_15_erratum_the_limit_grows_with_each_medal_space_reached(entertainment, limit):
    within = asking(CARDS[: limit - 1], entertainment=entertainment)
    within.play("accept")
    assert within.decision == ("act", 1)
    over = asking(CARDS[:limit], entertainment=entertainment)
    over.play("accept")
    assert over.decision == ("discard development", 0)
    assert over.legal() == {f"discard {card}" for card in [*CARDS[:limit], NEW]}


@pytest.mark.parametrize(("discarded", "kept"), [(CARDS[0], NEW), (NEW, CARDS[0])])
def test_ruling_15_erratum_a_purchase_counts_too_and_the_discard_goes_under_the_deck(discarded, kept):
    game = scene("main street", hand=CARDS[:1], development_deck=[NEW])
    game.succeed("shop")
    game.succeed("take development")
    game.play(f"discard {discarded}")
    assert (game["developments"][0], game["development_deck"]["known"][-1]) == ([kept], discarded)


def test_ruling_15_a_player_far_over_the_limit_discards_one_card_and_only_on_receiving():
    game = asking(CARDS[:3])
    game.play("accept", f"discard {NEW}")
    assert (game["developments"][0], game.decision) == (CARDS[:3], ("act", 1))


def test_ruling_1_without_errata_there_is_no_limit():
    game = asking(CARDS, options={"errata": False})
    game.play("accept")
    assert (game["developments"][0], game.decision) == ([*CARDS, NEW], ("act", 1))
