from .explanation import Curve as Curve
from .explanation import Explanation as Explanation
from .explanation import explain as explain
from .regression import Regression as Regression
from .regression import regress as regress
from .training_set import Audit as Audit
from .training_set import audit as audit
