"""Reading a view as a person would: from its pixels, and from where its words stand."""

import copy
import math
import re

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage
from user import written_in

from attnscope.visualizer.style.theme import LIGHT

UNITS = {"": 1, "k": 1e3, "M": 1e6, "G": 1e9, " B": 1, " KiB": 2**10, " MiB": 2**20}


def rgb(name):
    return np.array(QColor(LIGHT.of(name)).getRgb()[:3], float)


def number(text):
    """NaN if it is none. A bound, such as "<0.01", counts as its number."""
    match = re.fullmatch(r"[<>#±]?(-?[\d.]*\d)(\D*)", text.replace("−", "-").replace(",", ""))
    return float(match[1]) * UNITS[match[2]] if match and match[2] in UNITS else math.nan


def centre(text):
    """Of a level text; a turned one points at where it begins."""
    return text.x + (0 if text.angle else text.width / 2)


class Picture:
    def __init__(self, view):
        assert view.look.scale == 1 and view.isVisible() and not view.pending
        self.texts = [each for each in written_in(view) if each.text]
        image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        self.pixels = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(float)
        self.inked = (self.pixels != rgb("card")).any(-1)

    # Words

    def within(self, left=0, top=0, right=math.inf, bottom=math.inf):
        part = copy.copy(self)
        part.texts = [each for each in self.texts if left <= centre(each) < right and top <= each.y < bottom]
        return part

    def all(self, text):
        return sorted((each for each in self.texts if each.text == text), key=lambda each: (round(each.y), each.x))

    def one(self, text):
        (found,) = self.all(text)
        return found

    def line(self, y, slack=3):
        return sorted((each for each in self.texts if abs(each.y - y) <= slack), key=centre)

    def across(self, labels):
        """The highest place where these stand side by side, in this order."""
        for first in self.all(labels[0]):
            found = [each for each in self.line(first.y, 9) if centre(each) >= centre(first)][: len(labels)]
            if [each.text for each in found] == list(labels):
                return found
        raise AssertionError(f"{labels} are not side by side among {[each.text for each in self.texts]}")

    def down(self, labels, left=0, right=math.inf):
        """Between these sides, these are all the words that there are, from top to bottom."""
        found = sorted(self.within(left=left, right=right).texts, key=lambda each: each.y)
        assert [each.text for each in found] == list(labels)
        return found

    # Colours

    def colour(self, x, y, across=0.0, down=0.0):
        """The commonest around a point, so that digits and outlines don't count."""
        patch = self.pixels[int(y - down) : int(y + down) + 1, int(x - across) : int(x + across) + 1]
        colours = patch.reshape(-1, 3)
        _, firsts, counts = np.unique(colours @ [65536, 256, 1], return_index=True, return_counts=True)
        return colours[firsts[counts == counts.max()].min()]

    def level(self, tone, *place):
        """How far the colour there is from the card's to the tone."""
        way = rgb(tone) - rgb("card")
        return float((self.colour(*place) - rgb("card")) @ way / (way @ way))

    def signed(self, *place):
        shares = np.linspace(-1, 1, 201)[:, None]
        scale = rgb("card") + abs(shares) * (np.where(shares < 0, rgb("negative"), rgb("positive")) - rgb("card"))
        return float(shares[np.abs(scale - self.colour(*place)).sum(1).argmin(), 0])

    def cells(self, xs, ys, tone=None):
        """Where the columns and the rows meet: weights of a tone, or else values from -1 to 1."""
        half = [0.4 * min(np.diff(each), default=20) for each in (xs, ys)]
        if tone is None:
            return np.array([[self.signed(x, y, *half) for x in xs] for y in ys])
        return (np.array([[self.level(tone, x, y, *half) for x in xs] for y in ys]) - 0.03) / 0.97

    def hatched(self, xs, ys):
        patches = [[self.pixels[int(y) - 3 : int(y) + 4, int(x) - 3 : int(x) + 4] for x in xs] for y in ys]
        return (np.array(patches) == rgb("hatch")).all(-1).any((2, 3))

    def bar(self, left, y):
        """The share that is filled, of the first bar to the right of a point."""
        row = self.inked[int(y), int(left) :]
        start = int(left) + row.argmax()
        track = self.pixels[int(y), start : start + np.append(row[row.argmax() :], False).argmin()]
        return float((np.abs(track - rgb("well")).sum(1) > 30).mean())

    def matrix(self, heading, shape):
        """The centres of the columns and of the rows of the framed matrix under a heading."""
        left = round(heading.x) - 1
        top = next(y for y in range(int(heading.y) + 8, len(self.inked)) if self.inked[y, left + 2 : left + 30].all())
        right = left + 2 + np.append(self.inked[top, left + 2 :], False).argmin()
        bottom = top + 2 + np.append(self.inked[top + 2 :, right - 1], False).argmin()
        sides = [(left + 1, right - 1, shape[1]), (top + 1, bottom - 1, shape[0])]
        return [start + (np.arange(count) + 0.5) * (stop - start) / count for start, stop, count in sides]

    def assert_matrix(self, heading, expected, tone=None, extent=None):
        expected = np.atleast_2d(expected)
        xs, ys = self.matrix(heading, expected.shape)
        scaled = expected if tone else expected / (extent or np.abs(expected).max())
        wrong = np.abs(self.cells(xs, ys, tone) - scaled) > 0.04
        assert wrong.mean() < 0.03, heading.text  # an outline may hide a narrow cell
        return xs, ys

    def outlined(self, xs, ys):
        """Of the cells around these centres, those with a dark line close along both their top and their bottom."""
        dark, half = (self.pixels == rgb("ink")).all(-1), (ys[1] - ys[0]) / 2

        def ruled(x, y):
            return dark[max(0, int(y) - 4) : int(y) + 5, int(x) - 12 : int(x) + 12].all(1).any()

        places = np.ndindex(len(ys), len(xs))
        return [(r, c) for r, c in places if ruled(xs[c], ys[r] - half) and ruled(xs[c], ys[r] + half)]

    # Charts

    def assert_curve(self, name, xs, ys, power=1):
        """The curve in the colour of this legend runs through these points, as the axes' own labels place them."""
        legend = next(each for each in self.texts if each.text.startswith(name))
        ink = self.colour(legend.x - 12, legend.y)
        ticks = [each for each in self.texts if each.y > legend.y + 5 and not math.isnan(number(each.text))]
        floor = max(each.y for each in ticks)
        across, up = [each for each in ticks if each.y == floor], [each for each in ticks if each.y < floor]
        assert len(across) > 1 and len(up) > 1
        to_x = np.polyfit([number(each.text) ** (1 / power) for each in across], list(map(centre, across)), 1)
        to_y = np.polyfit([number(each.text) for each in up], [each.y for each in up], 1)
        assert to_x[0] > 0 > to_y[0], "more must be further right, and higher"
        places = zip(np.polyval(to_x, np.power(xs, 1 / power)), np.polyval(to_y, ys))
        patches = [self.pixels[int(y) - 2 : int(y) + 3, int(x) - 2 : int(x) + 3] for x, y in places]
        hits = [patch.size and np.abs(patch - ink).sum(-1).min() < 70 for patch in patches]
        assert (
            self.inked[
                int(min(each.y for each in up)) : int(floor),
                int(min(map(centre, across))) : int(max(map(centre, across))),
            ].mean()
            < 0.2
        )
        assert np.mean(hits) > 0.8, name  # a marker or another curve may lie on it
        return lambda x, y: (np.polyval(to_x, x ** (1 / power)), np.polyval(to_y, y))

    def has_marker(self, x, y):
        """Whether a dark upright line passes there."""
        return (self.pixels[int(y) - 8 : int(y) + 8, int(x) - 2 : int(x) + 3].sum(-1) < 480).all(0).any()

    # Tables

    def table(self, first_heading):
        """The rows under a header, each as its texts from left to right."""
        header = self.one(first_heading)
        return [self.line(y) for y in sorted({round(each.y) for each in self.texts if each.y > header.y + 9})]

    def shading(self, text, width):
        """The share of a table's cell, from its text on, that has a bar behind it."""
        left = int(text.x) - 5
        return float(self.inked[int(text.y) + 8, left : left + width - 6].mean())


def assert_map(picture, truth, kind, expected, signed=False):
    """Each label, each colour, each printed number and the hatching."""
    columns = picture.across(truth.reads[: truth.step] if kind == "self" else truth.source)
    xs, body = list(map(centre, columns)), picture.within(top=columns[0].y + 12)
    if kind == "encoder":
        rows = body.within(bottom=max(each.y for each in body.texts) - 5).down(
            truth.source, right=1.5 * xs[0] - xs[1] / 2
        )
    else:
        rows = body.all("→")
        pairs = [[each.text for each in body.line(row.y)[:3]] for row in rows]
        assert pairs == [[a, "→", b] for a, b in zip(truth.reads[: truth.step], truth.predicts)]
    ys = [row.y for row in rows]
    future = ~np.tri(*expected.shape, dtype=bool) & (kind == "self")
    assert np.array_equal(picture.hatched(xs, ys), future)
    np.testing.assert_allclose(picture.cells(xs, ys, None if signed else kind)[~future], expected[~future], atol=0.02)
    assert picture.outlined(xs[2:3], ys) == ([] if kind == "encoder" else [(truth.step - 1, 0)])
    for y, row in zip(ys, expected):
        for text in (each for each in body.line(y) if centre(each) > xs[0] - 6):
            assert number(text.text) == pytest.approx(row[np.abs(np.subtract(xs, centre(text))).argmin()], abs=0.006)
