"""Moving within a run needs no window."""

from attnscope.model import decode
from attnscope.model.decoding.decoder import Decoder
from attnscope.visualizer.state import navigation
from attnscope.visualizer.state.request import Moment, Request
from attnscope.visualizer.state.scene import Display, moment_of
from attnscope.visualizer.state.selection import operation_shown, walk_of


def opened(run, step=1, **display):
    return navigation.opening(run, Moment(Request(), step), Display(**display))


def test_a_move_that_cannot_be_made_gives_the_same_scene(dates):
    first = opened(decode(dates, "3 March 2021"))
    last = navigation.to_end(first)
    assert (first.index, last.index, last.at_end) == (0, 10, True)
    assert navigation.back(first) is navigation.walk_on(first, -1) is first
    assert navigation.advance(last) is last


def test_guessing_takes_two_presses_a_step(dates):
    scene, seen = opened(decode(dates, "3 March 2021"), guess=True), []
    for _ in range(4):
        scene = navigation.advance(scene)
        seen.append((scene.index, scene.predicted))
    assert seen == [(0, "2"), (1, "?"), (1, "0"), (2, "?")]


def test_a_step_that_is_not_decoded_yet_is_gone_to_when_it_is(dates):
    decoder = Decoder.start(dates, "3 March 2021", dates.settings())
    decoder.advance()
    scene, seen = opened(decoder.run, step=3), []
    for _ in range(4):
        decoder.advance()
        scene = navigation.grown(scene)
        seen.append(scene.index + 1)
    assert seen == [2, 3, 3, 3]
    scene = navigation.to_end(scene)
    decoder.finish()
    assert navigation.grown(scene).at_end


def test_the_walk_runs_on_into_the_next_step_and_back(dates):
    scene = opened(decode(dates, "3 March 2021"), operation=-1)
    onward = navigation.walk_on(scene, 1)
    assert (onward.index, operation_shown(onward)) == (1, walk_of(scene)[0])
    assert operation_shown(navigation.walk_on(onward, -1)).name == "feed-back"


def test_only_another_hypothesis_than_the_winner_is_named_by_its_tokens(dates):
    scene = opened(decode(dates, "3 March 2021", strategy="beam"), step=2)
    other = navigation.switch_hypothesis(scene, 1)
    assert moment_of(scene, Request()).tokens == ()
    assert moment_of(other, Request()).tokens[:2] == tuple(each.token for each in other.choice.path())
    assert other.choice is not scene.choice
