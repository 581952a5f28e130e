"""Explaining a whole sentence on t5-small against Inseq, and one step of each bundled model.

    python tests/benchmarks/explaining.py [inseq] [steps] [window] [long]

`inseq` needs that package. Both sides are given the same output, and explain its log-probabilities.
"""

import gc
import resource
import statistics
import sys
import time
from functools import partial
from itertools import pairwise, product

from attnscope.model import decode, explain, load
from attnscope.model.analysis.why.evidence import evidence_for

SENTENCE = (
    "translate English to German: The committee has decided that the old bridge over the river must be closed until "
    "next spring."
)
METHODS = "occlusion", "gradient", "flow", "parts"


def seconds(action, rounds=7):
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def inseq():
    import inseq

    run = decode(load("google-t5/t5-small", "cpu"), SENTENCE)
    print(f"{len(run.source.ids)} by {len(run.path)} tokens")
    for method, name, rounds in [("gradient", "input_x_gradient", 5), ("occlusion", "occlusion", 1)]:
        other = inseq.load_model("google-t5/t5-small", name, device="cpu")
        attribute = partial(other.attribute, SENTENCE, run.text, attribute_target=True, show_progress=False)
        theirs, ours = seconds(attribute, rounds), seconds(partial(explain, run, method))
        print(f"{method:10} {ours:.3f} s; Inseq {theirs:.1f} s; {theirs / ours:.1f}x", flush=True)
    for method in ("flow", "parts"):
        print(f"{method:10} {seconds(partial(explain, run, method)):.3f} s")


def steps():
    for name in ("en-de", "zh-en", "tiny-gpt", "dates"):
        checkpoint = load(name, "cpu")
        run = decode(checkpoint, max(checkpoint.about.examples, key=len))
        times = (f"{each} {1000 * seconds(partial(explain, run, each, len(run.path))):.0f} ms" for each in METHODS)
        print(f"{name}, the last step of {len(run.source.ids)} by {len(run.path)} tokens: {', '.join(times)}")


def window():
    """From the click on "why?" until both cards are painted: straight after the decode, and after a pause."""
    from frames import SENTENCE, MainWindow, Preferences, Session, app, ask, settle

    from attnscope.visualizer.state.intents import AskWhy

    (shown := MainWindow(Session("cpu"), Preferences(theme="light"))).resize(1920, 1080)
    shown.show()
    for method, rested in product(METHODS[:3], (False, True)):
        ask(shown, "en-de", SENTENCE)
        shown.session.feed.set_display(method=method)
        gc.freeze()  # as the launcher does
        times = []
        for index, choice in enumerate(shown.session.scene.hypothesis.path):
            shown.show_view("why")
            words, parts = (shown.page.cards[name].view for name in ("why", "why-parts"))
            shown.show_page("decode")
            shown.session.feed.answers.forget()
            for _ in range(10 if rested else 1):
                settle(shown)
            words.texts, parts.texts, began = [], [], time.perf_counter()
            shown.session.feed.asked.emit(AskWhy(index, int(choice.step.record.top_ids[1])))
            while min(len(words.texts), len(parts.texts)) < 10:
                app.processEvents()
                time.sleep(0.001)
            times.append(1000 * (time.perf_counter() - began))
        title = f"{method}, after a pause" if rested else method
        print(f"{title}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    shown.session.close()


def long():
    run = decode(load("google-t5/t5-small", "cpu"), SENTENCE * 10, min_steps=100, max_steps=100)
    for method in METHODS[:3]:
        marks = [time.perf_counter(), *(time.perf_counter() for _ in evidence_for(run, run.path, method))]
        gap, peak = (
            max(b - a for a, b in pairwise(marks)),
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10,
        )
        size = f"{len(run.source.ids)} by {len(run.path)} tokens"
        print(f"{method}, {size}: {marks[-1] - marks[0]:.1f} s; longest batch {gap:.2f} s; peak so far {peak} MiB")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["steps", "long"]:
        globals()[part]()
