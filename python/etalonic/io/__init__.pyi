from .reader import read_table as read_table
from .reading import Reading as Reading
from .table import Table as Table
from .writer import write_table as write_table
