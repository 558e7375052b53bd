"""The base of the values that a model card is made of."""

from pydantic import BaseModel, ConfigDict


class CardPart(BaseModel):
    """An immutable value that is checked as it is read. Its numbers are finite."""

    # pydantic's own engine takes 40 ms to compile the patterns, at every start.
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, defer_build=True, regex_engine="python-re"
    )
