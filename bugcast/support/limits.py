"""The largest inputs that are read. Each is several times what real projects hold."""

MAX_FILE_BYTES = 4 << 20
MAX_COMMIT_BYTES = 512 << 20  # of one commit's changes to Java
MAX_BYTES_FOR_MOVES = 16 << 20  # in a larger commit, moved lines count as written
MAX_CLASS_DEPTH = 100  # of classes within classes, and of the superclasses that are followed
MAX_OPEN_ANGLES = 2000
PARSE_SECONDS, PARSE_SECONDS_PER_BYTE = 0.5, 1e-6  # of CPU time; real code needs under 1e-7 for a byte
MAX_GRAPH_MEMORY = 2 << 30
