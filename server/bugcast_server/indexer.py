"""The entry point of the child that `index.index_in_child` starts."""

import sys
from pathlib import Path

if __name__ == "__main__":
    from bugcast_server.index import serve_parent

    serve_parent(Path(sys.argv[1]))
