"""The largest input that is accepted. Anything past a limit is refused at once."""

MAX_FEATURES = 20_000
MAX_CATEGORIES = 1_000
MAX_CLASSES = 100
MAX_LABELS = 25
MAX_GROUPS = 1_000
MAX_MODEL_BYTES = 256 * 2**20
# Sums and differences of values up to this size cannot overflow.
MAX_MAGNITUDE = 1e300

# A data file may hold a target and identifiers beside the features.
MAX_FILE_COLUMNS = MAX_FEATURES + 100
MAX_ROW_BYTES = 2**20
MAX_PARQUET_CELLS = 10**9
# A workbook or Parquet file may unpack to this many bytes, or to this many times its size.
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_UNPACKED_RATIO = 200
# A sheet may span this many cells, or this many for each one that is filled.
MAX_SHEET_CELLS = 5_000_000
MAX_SHEET_RATIO = 20
# Whole rule bases are scored from a table of conditions × rows, of at most 1 GiB.
MAX_TABULATED_DEGREES = 2**27
MAX_RULES_IN_A_SET = 200
