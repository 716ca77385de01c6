"""Reading, cleaning and describing documents. Importing this loads no third-party library."""

from compsent.corpus.cleaning import Cleaning
from compsent.corpus.documents import Corpus
from compsent.corpus.reading import read_corpus
from compsent.corpus.streaming import stream_rows, stream_texts

__all__ = ["Cleaning", "Corpus", "read_corpus", "stream_rows", "stream_texts"]
