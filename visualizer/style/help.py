"""What each card's “?” says: what it shows, and how to read it."""

from ...model.support.language import mark

HELP = {
    "ribbon": mark(
        "The model reads the upper line and writes the lower one, a token at a time. Lines and tints show where it "
        "looks as it chooses the green token."
    ),
    "self": mark(
        "Each row is one step, and shows how much it drew on each token written so far. Darker is more, each row "
        "adds up to 1, and the hatched future can't be seen."
    ),
    "cross": mark(
        "Each row is one step, and shows how much it drew on each token of the source. Darker is more, and a jump "
        "off the diagonal often marks a change of word order."
    ),
    "encoder": mark(
        "Before anything is written, each source token (a row) draws on the others (the columns). Darker is more, "
        "and usually nothing is hidden, since the whole source is known."
    ),
    "all-self": mark(
        "The model has many self-attention maps, called heads: a few in each layer. Each small picture is one, and "
        "where there are too many, one cell shows the token that it weighs most."
    ),
    "all-cross": mark(
        "The model has many cross-attention maps, called heads: a few in each layer. Each small picture is one, and"
        " where there are too many, one cell shows the token that it weighs most."
    ),
    "all-encoder": mark(
        "The encoder has many attention maps, called heads: a few in each layer. Each small picture is one, and "
        "where there are too many, one cell shows the token that it weighs most."
    ),
    "grid": mark(
        "Several attention maps of the same sentence stand side by side. Compare where their dark cells lie, to see"
        " how the heads divide the work."
    ),
    "next": mark(
        "The model gives every token that it knows a probability of coming next. These are the likeliest, and the "
        "dark bar is the one that was taken."
    ),
    "cache": mark(
        "The decoder keeps two vectors for each token and layer, so as not to compute them again. Each column is a "
        "token: blue ones are added step by step, and orange ones are made once from the source."
    ),
    "timeline": mark(
        "A loss is the model's surprise at the right token, and one on held-out text shows which stage to keep. "
        "Each dot is a saved stage, which a click opens on your sentence."
    ),
    "changes": mark(
        "Both sides decode every sentence of your file, and chrF says which output is nearer to the target. The "
        "greatest changes come first, and a click opens one."
    ),
    "tree": mark(
        "Each column is a step, and each box a token that the search tried there. Grey ones were given up, and the "
        "winner turns green when you reach its end."
    ),
    "endings": mark(
        "These are the finished outputs of the search, best first. Σ adds up the log-probabilities of their tokens,"
        " so nearer to 0 is likelier."
    ),
    "model": mark(
        "The encoder reads the source once, and then each token rises through the decoder's layers to predict the "
        "next. Tints show which tokens each layer draws on."
    ),
    "tokens": mark(
        "A model can't read letters, so the text is cut into tokens, and each token's id picks a vector of numbers."
        " A dot marks a piece that continues a word."
    ),
    "positions": mark(
        "Attention alone can't tell which token comes first, so each position leaves a mark of its own. Each row is"
        " a token, and the two colours are positive and negative numbers."
    ),
    "inside": mark(
        "This follows one token through every operation, with the real numbers. The diagram shows where you are, "
        "and each strip is a vector, with a colour for each sign."
    ),
    "arithmetic": mark(
        "This is all the arithmetic of one attention head, from queries and keys to its result. Read it from left "
        "to right, or pick one stage to see it large."
    ),
    "steps": mark(
        "Each row is one step of the output. It shows what had been written, the best candidates, the choice, and "
        "where the head looked."
    ),
    "lens": mark(
        "Each row shows what the model would predict if it stopped at that point. Read downwards to watch the final"
        " answer form."
    ),
    "forcing": mark(
        "In training the right output is fed in, and all its tokens are predicted at once. The loss is large "
        "wherever the model found the right token unlikely."
    ),
    "masks": mark(
        "Sentences of different lengths are padded to fit one batch. Hatched cells are what each mask hides from "
        "attention."
    ),
    "work": mark(
        "This counts the multiplications that each step takes, with and without the cache. Without it, each step "
        "redoes all the steps before."
    ),
    "matrices": mark(
        "These are the numbers that the cache holds for one layer: a key and a value for each token. A step adds a "
        "row, and never changes an earlier one."
    ),
    "what-if": mark(
        "This sets the output after your change beside the original. The outlined token is where the two part, and "
        "each number is a token's probability."
    ),
    "outputs": mark(
        "These are the outputs of the two runs, step above step. The outlined token is where they part, and each "
        "number is a token's probability."
    ),
    "maps": mark(
        "Both runs are made to write the same output, so that their attention can be compared row by row. Darker is"
        " more weight."
    ),
    "distributions": mark(
        "These are the two runs' likeliest tokens at this step. The curve shows how far they disagree at each step,"
        " from 0 for not at all to 1 for completely."
    ),
    "loss": mark(
        "The loss is the model's surprise at the right token, and training tries to lower it. A low loss alone "
        "proves little, so check the outputs too."
    ),
    "samples": mark(
        "The model never trains on these, so they show what it has really learned. A tick marks an output that is "
        "exactly right."
    ),
    "training self": mark(
        "This is one self-attention head of the model that is being trained. It starts out flat, and sharpens as "
        "the model learns."
    ),
    "training cross": mark(
        "This is one cross-attention head of the model that is being trained. It starts out flat, and finds the "
        "right source tokens as the model learns."
    ),
    "map": mark(
        "Each cell is one head, measured over many sentences. A darker cell has more of the chosen measure, and a "
        "click shows examples."
    ),
    "showcase": mark(
        "These are the moments at which the chosen head shows its habit most clearly. Click one to open it."
    ),
    "spread": mark(
        "Sampling draws at random, so each seed can give another output. These are twenty draws, with the commonest "
        "first."
    ),
    "cache-contents": mark(
        "Each cell holds one token's keys and values in one layer. A step computes the dark column, and only reads "
        "the pale ones."
    ),
    "cache-beams": mark(
        "Each box is one position's keys and values, and each path from left to right is one beam's cache. Beams that "
        "begin alike could share those boxes, and a pruned beam's are freed."
    ),
    "cache-limit": mark(
        "A struck token's keys and values have been thrown away, so no later step can look at it. The memory then "
        "stops growing, and the output may suffer."
    ),
    "cache-scale": mark(
        "Each bar is a model's weights and then its cache, calculated from its shape. Where it passes a line, it "
        "doesn't fit in that memory."
    ),
    "cache-formula": mark(
        "The cache's size is a product of seven numbers. Heads that share keys and values shrink one of them, and a "
        "sliding window another."
    ),
    "why": mark(
        "Each token that the model had read is tinted by how much it speaks for the green one, or against it. The "
        "maps show this for every step beside an attention head, which often looks elsewhere."
    ),
    "why-map": mark(
        "On the left, each row shows which tokens spoke for that step's token, and which against. On the right is "
        "where one head looked, which need not be the same."
    ),
    "why-parts": mark(
        "A token's score, its logit, is the sum of what every head and feed-forward adds. Each bar starts where the "
        "one above ends, and together they reach the green one."
    ),
    "patching": mark(
        "B runs again with one head's or layer's output taken from A. The darker a cell, the more of the way that "
        "alone takes B's prediction to A's."
    ),
    "table": mark("Each row is one head, with all its measures. Click a heading to sort by it."),
    "findings": mark(
        "These are faults that the checks found in this checkpoint, the gravest first. Each says what was seen, and"
        " leads to an example."
    ),
    "glance": mark(
        "These are the checkpoint's size and its scores on the chosen sentences. Open another snapshot to see how "
        "they change."
    ),
    "worst": mark(
        "These are the sentences on which the output is furthest from its reference. Click one to step through it."
    ),
}
# The same views, where a page shows them again.
HELP |= {
    "cache beside": HELP["cache"],
    "candidates": HELP["next"],
    "changed self": HELP["self"],
    "limited self": HELP["self"],
    "limited what-if": HELP["what-if"],
    "changed cross": HELP["cross"],
}
