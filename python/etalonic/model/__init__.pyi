from .fitted import Model as Model
from .fitted import Prediction as Prediction
from .fitted import Status as Status
from .fitted import load as load
from .schema import Feature as Feature
from .schema import Input as Input
from .steps import Steps as Steps
