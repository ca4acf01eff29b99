"""Whole jobs, from files to a result. Each command calls one."""
