import sys

from rformula.cli import main

sys.exit(main())
