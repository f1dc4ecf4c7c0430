"""How a request is read. Its keys are the codebook's names, so nothing about them is in doubt."""

from functools import lru_cache

from colicast_data.codebook.additions import Word
from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Graded
from colicast_data.codebook.spelling import bare_number, word_key
from colicast_data.reading.cells import Habits
from colicast_data.reading.meaning.habits import cell_reader, has_a_level_none, words_for
from colicast_data.reading.meaning.headings import Headings
from colicast_data.reading.options import ReadingOptions
from colicast_data.reading.reader import Reader


@lru_cache(maxsize=16)
def reader_by_name(codebook: Codebook, codes: bool, idle: frozenset[str]) -> Reader:
    options, columns = ReadingOptions(codes=codes), {}
    headings, named = Headings(codebook, options), dict[str, list[Word]]()
    for word in codebook.additions.words:
        if meaning := headings.meaning(word.heading):
            named.setdefault(meaning.target, []).append(word)
    for name in (*codebook.fields, "outcome", "labels", "surgical_lesion"):
        finding = codebook.finding_of(name) if name in codebook.fields else None
        # A program writes a request, so "None" means missing unless a level has that name.
        is_a_level = isinstance(finding, Graded) and has_a_level_none(finding)
        words = words_for(name, name, codebook, options)
        # Under another heading a number may be on the clinic's own scale, so only its words apply.
        words |= {word_key(w.text): w for w in named.get(name, []) if bare_number(w.text) is None}
        habits = Habits(codes=codes, words=words, none_is_missing=not is_a_level)
        columns[name] = name, cell_reader(name, codebook, habits)
    return Reader(codebook, columns, idle)
