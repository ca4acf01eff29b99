from .classifier import MLPClassifier as MLPClassifier
from .network import Network as Network
from .online import OnlineRegressor as OnlineRegressor
from .regressor import MLPRegressor as MLPRegressor
