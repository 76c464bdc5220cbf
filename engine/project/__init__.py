"""The .mlpviz project file, as described in docs/file-formats.md.

Every version that was ever written must go on opening: tests/fixtures holds a file of each. The names in the file are
spelled out in this package, so that renaming a class or a field cannot change them.
"""

from engine.project.opening import read_project
from engine.project.saving import Project, capture, write_project

__all__ = ["Project", "capture", "read_project", "write_project"]
