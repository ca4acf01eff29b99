"""Tiles of an image as rows of features."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from etalonic import _core
from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.jobs import checked_jobs
from etalonic.model.pixels import as_pixels, depth_of


@dataclass(eq=False, repr=False)
class TileEncoder(TransformerMixin, BaseEstimator):
    """Describes image tiles by their brightness, texture and colour, for any classifier.

    It takes an array of shape (tiles, height, width) or (tiles, height, width, channels), of 8-bit,
    16-bit or floating-point pixels.

    Parameters
    ----------
    ignore_rotation
        Leave out the features that tell which way a texture runs. The rest do not change when a
        tile is mirrored or turned by a right angle, and change little at other angles.
    n_jobs
        Threads to use. None means 1, and -1 every core.

    Attributes
    ----------
    settings_
        The height, width, channels and depth of the tiles seen in `fit`, and `ignore_rotation`.
        Tiles of another kind are refused, since their features would be on another scale.
    """

    ignore_rotation: bool = False
    n_jobs: int | None = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Note the size and depth of the tiles. Nothing is learned from their pixels."""
        settings = _layout(_as_tiles(X))
        settings["ignore_rotation"] = bool(self.ignore_rotation)
        self._names = _core.images.TileEncoder(**settings).feature_names()
        self.settings_ = settings
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """A row of features for each tile."""
        check_is_fitted(self)
        tiles = _as_tiles(X)
        for name, value in _layout(tiles).items():
            if value != self.settings_[name]:
                raise InputError(
                    f"these tiles have {name} {value}, "
                    f"but the encoder was fitted with {self.settings_[name]}"
                )
        column = as_pixels(tiles.reshape(-1, *tiles.shape[2:]))
        return _core.images.TileEncoder(**self.settings_).encode_all(
            column, checked_jobs(self.n_jobs)
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the columns that `transform` returns."""
        check_is_fitted(self)
        return np.array(self._names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags


def _as_tiles(X: ArrayLike) -> NDArray[Any]:
    tiles = np.asarray(X)
    if tiles.ndim not in (3, 4):
        raise InputError(
            f"tiles must have shape (tiles, height, width[, channels]), not {tiles.shape}"
        )
    return tiles if tiles.ndim == 4 else tiles[..., None]


def _layout(tiles: NDArray[Any]) -> dict[str, Any]:
    _, height, width, channels = tiles.shape
    return {"height": height, "width": width, "channels": channels, "depth": depth_of(tiles.dtype)}
