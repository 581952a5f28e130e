"""Files of sentence pairs, as people and spreadsheets save them. docs/training.md lists what is accepted."""

from .reader import PairFile, read_pairs, read_pairs_or_sentences
from .rows import is_corpus

__all__ = ["PairFile", "is_corpus", "read_pairs", "read_pairs_or_sentences"]
