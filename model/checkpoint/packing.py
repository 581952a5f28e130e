"""A linear layer, y = x Wᵀ + b, that can lay its weights out for decoding on a CPU."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..transformer.part import Part

PACKING_HELPS = torch.backends.mkl.is_available()  # other libraries multiply panels more slowly than plain weights
PANEL = 16  # one cache line of float32
MANY_ROWS = 256  # from here on, as in a long source, one plain product repays putting the panels side by side


class Dense(Part):
    def __init__(self, inputs: int, outputs: int, bias: bool) -> None:
        super().__init__()
        self.inputs, self.outputs = inputs, outputs
        self.weight = nn.Parameter(torch.empty(outputs, inputs))
        self.bias = nn.Parameter(torch.empty(outputs)) if bias else None
        self.packed = False

    def forward(self, x: Tensor) -> Tensor:
        weight, bias = self.weight, self.bias
        if not self.packed:
            return F.linear(x, weight, bias)
        batch = x.shape[:-1]
        if (count := batch.numel()) < MANY_ROWS:
            # The same rows for every panel, without a copy. Each call costs as much as a small product.
            rows = x.contiguous().as_strided((weight.shape[0], count, self.inputs), (0, self.inputs, 1))
            y = torch.bmm(rows, weight)  # (panels, rows, PANEL)
            y = y.view(*batch, -1) if count == 1 else y.transpose(0, 1).reshape(*batch, -1)  # (..., panels * PANEL)
        else:
            y = x @ weight.transpose(0, 1).flatten(1)
        if self.outputs % PANEL:
            y = y[..., : self.outputs]
        return y if bias is None else y.add_(bias)

    def rows(self, ids: Tensor) -> Tensor:
        """Rows of W, which is how a matrix serves as an embedding: (...) -> (..., inputs)."""
        return self.weight[ids // PANEL, :, ids % PANEL] if self.packed else F.embedding(ids, self.weight)

    def pack(self) -> None:
        """Replace W by narrow panels of Wᵀ: (outputs, inputs) -> (panels, inputs, PANEL).

        A decoding step multiplies only a few rows, so its time goes into reading W. Panels are read once,
        in order, by all cores; the plain layout is two to three times slower.
        """
        weight = self.weight.detach()
        whole, left = divmod(self.outputs, PANEL)
        panels = weight.new_empty(whole + bool(left), self.inputs, PANEL, dtype=torch.float32)
        panels[:whole] = weight[: whole * PANEL].unflatten(0, (whole, PANEL)).mT
        if left:
            panels[whole] = F.pad(weight[-left:].T.float(), (0, PANEL - left))
        self.weight = nn.Parameter(panels, requires_grad=False)
        self.packed = True
