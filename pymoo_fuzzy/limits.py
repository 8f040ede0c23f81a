"""The largest input that is accepted. Anything past a limit is refused at once."""

MAX_FEATURES = 20_000
MAX_CATEGORIES = 1_000
MAX_CLASSES = 100
MAX_LABELS = 25
MAX_MODEL_BYTES = 256 * 2**20
# Sums and differences of values up to this size cannot overflow.
MAX_MAGNITUDE = 1e300
