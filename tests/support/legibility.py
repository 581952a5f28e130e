"""The one check for text that is clipped, shortened or lies on other text."""

from itertools import combinations

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QPolygonF, QTransform
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit
from user import written_in

from attnscope.visualizer.views.view import View
from attnscope.visualizer.widgets.controls import Caption


def faults_in(surface):
    views = [each for each in surface.findChildren(View) if each.isVisible()]
    found = [f"{view.title()}: {fault}" for view in views for fault in _in_view(view)]
    kinds = (QLabel, QAbstractButton, QLineEdit)
    widgets = [
        each for kind in kinds for each in surface.findChildren(kind) if each.isVisible() and _words(each).strip()
    ]
    widgets = [each for each in widgets if each.window() is surface and not surface.notice.isAncestorOf(each)]
    found += [f"{_words(each)!r} doesn't fit its control" for each in widgets if not _fits(each)]
    places = {each: QRect(each.mapTo(surface, QPoint()), each.size()) for each in [*widgets, *views]}
    for widget, place in places.items():
        outer = widget.parentWidget()
        while outer and QRect(outer.mapTo(surface, QPoint()), outer.size()).contains(place):
            outer = outer.parentWidget()
        if outer:
            found.append(f"{_words(widget)!r} sticks out")
    overlapping = [(a, b) for a, b in combinations(places, 2) if places[a].intersects(places[b])]
    return found + [f"{_words(a)!r} lies on {_words(b)!r}" for a, b in overlapping]


def _in_view(view):
    texts = [each for each in written_in(view) if each.text.strip()]
    room = QRectF(-1, -1, view.width() / view.look.scale + 2, view.height() / view.look.scale + 2)
    outlines = [(each.text, outline := _outline(each), outline.boundingRect()) for each in texts]
    yield from (f"{text!r} is cut by the edge" for text, _, box in outlines if not room.contains(box))
    yield from (f"{each.text!r} is shortened" for each in texts if each.shortened)
    for (a, first, box), (b, second, other) in combinations(outlines, 2):
        if box.intersects(other) and first.intersects(second):
            yield f"{a!r} lies on {b!r}"


def _outline(text):
    """Without the side bearings, and the room above capitals and under the baseline."""
    box = QRectF(0.6, -0.38 * text.size, max(0.1, text.width - 1.2), 0.76 * text.size)
    return QTransform().translate(text.x, text.y).rotate(text.angle).map(QPolygonF(box))


def _words(widget):
    if isinstance(widget, QLineEdit):  # what is typed can be scrolled
        return "" if widget.text() else widget.placeholderText()
    return (
        widget.title() if isinstance(widget, View) else widget.words if isinstance(widget, Caption) else widget.text()
    )


def _fits(widget):
    if isinstance(widget, Caption):
        return widget.painted() in (widget.words, widget.brief)
    if isinstance(widget, QLineEdit):
        return widget.fontMetrics().horizontalAdvance(widget.placeholderText()) + 14 <= widget.width()
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) <= widget.height()
    if widget.property("width_units"):
        return widget.fontMetrics().horizontalAdvance(widget.text()) + 8 <= widget.width()
    hint = widget.minimumSizeHint()
    return hint.width() <= widget.width() and hint.height() <= widget.height()
