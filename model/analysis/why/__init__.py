"""Why a step gave its token: which words, which parts of the model, and what carries a change."""
