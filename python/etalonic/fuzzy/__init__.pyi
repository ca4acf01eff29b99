from .regressor import NeuroFuzzyRegressor as NeuroFuzzyRegressor
from .rules import Rule as Rule
from .rules import memberships as memberships
