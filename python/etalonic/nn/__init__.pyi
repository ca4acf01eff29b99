from .classifier import MLPClassifier as MLPClassifier
from .network import Network as Network
from .regressor import MLPRegressor as MLPRegressor
