"""What a what-if did: the new output beside the original, and the symptom in words."""

from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.effect import Effect
from ....model.export.tables import Table
from ....model.support.language import mark, tr
from ...drawing.canvas import Canvas
from ...drawing.token_rows import ROW_HEIGHT, TokenRow, draw_token_rows, largest_size
from ...state.readiness import NotReady, whole_output
from ...state.scene import Scene
from ...style import wording
from ..view import View

SYMPTOMS = {
    "no-mask": mark(
        "With no mask, {future} of the self-attention lands on later tokens, and the loss goes from {loss_before} to "
        "{loss_after}. A model trained like this would learn to copy the answer. This one has never seen a future."
    ),
    "upside-down-mask": mark(
        "The past is hidden and the future is open: the weight on earlier tokens goes from {past_before} to {past}. "
        "When it generates there is no future, so each token sees only itself. The loss goes from {loss_before} to "
        "{loss_after}."
    ),
    "zero-mask": mark(
        "A score of 0 hides nothing, since exp(0) is 1: {future} of the self-attention still lands on later tokens. "
        "The loss goes from {loss_before} to {loss_after}."
    ),
    "no-scale": mark(
        "The scores are √dₖ times as large, so the softmax saturates: a row's largest weight goes from {sharp_before} "
        "to {sharp_after} on average, and the loss from {loss_before} to {loss_after}."
    ),
    "no-positions": mark(
        "The source is now a bag of tokens, in no order, and only the mask tells the decoder how far it has come. "
        "The loss goes from {loss_before} to {loss_after}."
    ),
    "early-encoder": mark(
        "The keys and values come from a layer that has hardly mixed the source's tokens yet, and that the decoder "
        "never learned to read. The loss goes from {loss_before} to {loss_after}."
    ),
    "cross-to-decoder": mark(
        "Nothing carries the source to the decoder any more, so every sentence gets this same output. "
        "The loss goes from {loss_before} to {loss_after}."
    ),
}


def summary(scene: Scene, effect: Effect) -> str:
    """What changed, in one line. A given target is on screen either way, so there the news is its loss."""
    settings, original, changed = scene.run.settings, effect.original.text[:300], effect.changed.text[:300]
    losses = {"loss_before": wording.number(effect.before.loss), "loss_after": wording.number(effect.after.loss)}
    if settings.what_ifs and settings.target is not None and not scene.hypothesis.branched:
        return tr("The target's loss goes from {loss_before} to {loss_after}.").format(**losses)
    if effect.diverges_at is None:
        return tr("The output stays the same, and its loss goes from {loss_before} to {loss_after}.").format(**losses)
    if original == changed:
        return tr("The outputs part at step {step}.").format(step=effect.diverges_at + 1)
    return " ".join(tr("“{original}” becomes “{changed}”").format(original=original, changed=changed).split())


class EffectView(View):
    parts = ("outputs",)

    def title(self) -> str:
        return tr("Before and after")

    def tone(self) -> str:
        return "what_if"

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        settings, colors = scene.run.settings, canvas.colors
        if not (settings.what_ifs or scene.hypothesis.branched):
            canvas.paragraph(
                area.adjusted(2, 0, 0, 0),
                tr("Nothing is changed yet. Once something is, the new output appears under this one."),
                size=15,
            )
            whole_output(scene)
            draw_token_rows(
                canvas,
                area.adjusted(0, 36, 0, 0),
                [TokenRow.of(tr("Original"), scene.hypothesis, scene)],
                selected=scene.index,
                click=self.go_to,
            )
            return
        effect = self.feed.computed.effect(scene)
        y = (
            area.top()
            + canvas.paragraph(
                QRectF(area.left() + 2, area.top(), area.width() - 4, 62), _symptom(scene, effect), size=15
            )
            + 8
        )
        outputs = [
            TokenRow.of(tr("Original"), effect.original, scene, effect.diverges_at),
            TokenRow.of(tr("Changed"), effect.changed, scene, effect.diverges_at),
        ]
        rest = QRectF(area.left(), y, area.width(), area.bottom() - y)
        size = largest_size(rest, outputs, 3)
        height = draw_token_rows(canvas, rest, outputs, size=size)
        canvas.part("outputs", QRectF(area.left(), y, area.width(), height - 8))
        y += height
        if settings.what_ifs and area.bottom() - y >= ROW_HEIGHT:
            name = tr("Changed, but fed the original") if settings.target is None else tr("Changed, and fed the target")
            canvas.fill(QRectF(area.left(), y - 3, area.width(), 1), colors.border)
            row = TokenRow(name, effect.reference, effect.after.probabilities)
            draw_token_rows(canvas, QRectF(area.left(), y + 2, area.width(), area.bottom() - y), [row], size=size)

    def table(self, scene: Scene) -> Table:
        if not scene.run.settings.what_ifs:
            raise NotReady(tr("Nothing is changed yet."))
        effect = self.feed.computed.effect(scene)
        return [
            ["token", "before", "after"],
            *map(list, zip(effect.reference, effect.before.probabilities, effect.after.probabilities)),
        ]


def _symptom(scene: Scene, effect: Effect) -> str:
    settings, before, after = scene.run.settings, effect.before, effect.after
    outcome = tr("Left to choose for itself, it still writes the same output.")
    if effect.diverges_at is not None:
        outcome = tr("The outputs part at step {step}.").format(step=effect.diverges_at + 1)
    if not settings.what_ifs:
        totals = {
            "before": wording.number(effect.original.tip.total),
            "after": wording.number(effect.changed.tip.total),
        }
        return outcome + " " + tr("The total log-probability goes from {before} to {after}.").format(**totals)
    template = tr("The loss goes from {loss_before} to {loss_after}.")
    if settings.mistake and settings.mistake == scene.run.checkpoint.defaults.get("mistake"):
        template = tr("This model was trained with the mistake, and “Original” runs it without.") + " " + template
    elif settings.mistake:
        template = tr(SYMPTOMS[settings.mistake])
    text = template.format(
        loss_before=wording.number(before.loss),
        loss_after=wording.number(after.loss),
        sharp_before=wording.number(before.sharpness),
        sharp_after=wording.number(after.sharpness),
        future=f"{after.on_future:.0%}",
        past=f"{after.on_past:.0%}",
        past_before=f"{before.on_past:.0%}",
    )
    return f"{text} {outcome}"
