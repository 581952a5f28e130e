import threading

from attnscope.visualizer.control import computations
from attnscope.visualizer.state import navigation


def test_a_step_that_is_being_computed_ahead_is_not_computed_again(user, monkeypatch):
    computed, gate, lens = [], threading.Event(), computations.lens

    def held(run, step, token):
        computed.append(step.number)
        assert step.number == 1 or gate.wait(30)
        return lens(run, step, token)

    monkeypatch.setattr(computations, "lens", held)
    user.window.show_view("lens")
    user.until(lambda: 2 in computed)
    user.session.feed.move(navigation.advance)
    gate.set()
    assert not user.view("lens").pending and computed == [1, 2, 3]
