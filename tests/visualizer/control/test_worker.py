import threading

from attnscope.visualizer.control.worker import Priority, Worker


def test_a_long_job_gives_way_and_a_replaced_one_is_never_heard_from(qtbot):
    worker, heard, urgent_done = Worker(), [], threading.Event()

    def long():
        while not urgent_done.is_set():
            yield
        return "long"

    worker.submit("background", long, heard.append, heard.append, priority=Priority.BACKGROUND)
    worker.submit("urgent", lambda: "stale", heard.append, heard.append)
    worker.submit("urgent", lambda: urgent_done.set() or "fresh", heard.append, heard.append)
    qtbot.waitUntil(lambda: not worker.is_busy())
    assert heard == ["fresh", "long"]
    assert worker.stop()


def test_a_job_that_an_abandoned_thread_was_in_goes_on_in_the_new_one(qtbot):
    worker, heard, inside, gate = Worker(), [], threading.Event(), threading.Event()

    def job():
        inside.set()
        gate.wait(30)
        yield
        return "done"

    worker.submit("slot", job, heard.append, heard.append)
    assert inside.wait(30)
    worker.abandon()
    worker.submit("other", lambda: "other", heard.append, heard.append)
    qtbot.waitUntil(lambda: heard == ["other"])  # so the new thread is idle by now
    gate.set()
    qtbot.waitUntil(lambda: heard == ["other", "done"])
    assert worker.stop()
