"""How much the document reader takes on. Each limit lies far above what real notes need."""

FILE_BYTES = 50_000_000  # a notebook is mostly pictures, which are not read
CHARACTERS = 5_000_000  # of a document's text, with all that it includes
FILES = 1_000  # read for one document
NESTING = 20  # of files in files, and of fenced blocks in fenced blocks
MACRO_DEPTH = 100  # of macros that call macros
FORMULA_TOKENS = 50_000  # that macros may produce in one formula
DOCUMENT_TOKENS = 2_000_000  # and in one document
