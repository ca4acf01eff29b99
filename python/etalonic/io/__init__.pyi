from .defects import read_defects as read_defects
from .limits import read_limits as read_limits
from .reader import read_table as read_table
from .reading import Reading as Reading
from .specification import read_specification as read_specification
from .table import Table as Table
from .writer import write_table as write_table
