import sys

from shrinkdash.cli import main

sys.exit(main())
