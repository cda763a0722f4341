"""Trains ripeness.onnx on fruit that it makes up, and writes a few more such rows to harvest.csv.

It needs pandas, scikit-learn and skl2onnx.
"""
import pathlib

import numpy as np
import pandas as pd
from skl2onnx import to_onnx
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

USUAL_SUGAR = {"apple": 12, "mango": 16, "pear": 13}
random = np.random.default_rng(1)


def harvest(count):
    """Fruit grows sweeter and softer as it ripens. One firmness in five has not been measured."""
    fruit = pd.Series(random.choice(list(USUAL_SUGAR), count))
    age = random.normal(0, 1, count)
    sugar = fruit.map(USUAL_SUGAR) + 2 * age + random.normal(0, 1, count)
    firmness = pd.Series(6 - 1.5 * age + random.normal(0, 1, count)).mask(random.random(count) < 0.2)
    numbers = pd.DataFrame({"sugar": sugar, "firmness": firmness}).round(1).astype(np.float32)
    return numbers.assign(fruit=fruit.astype(object)), np.where(age > 0, "ripe", "green")


rows, labels = harvest(2000)
model = make_pipeline(
    make_column_transformer((SimpleImputer(), ["sugar", "firmness"]), (OneHotEncoder(), ["fruit"])),
    GradientBoostingClassifier(n_estimators=20, learning_rate=0.3, random_state=0),
).fit(rows, labels)

here = pathlib.Path(__file__).parent
(here / "ripeness.onnx").write_bytes(to_onnx(model, rows[:1], name="ripeness").SerializeToString())
fresh, _ = harvest(4)
fresh.index = [f"crate-{number}" for number in range(1, 5)]
fresh[["fruit", "sugar", "firmness"]].to_csv(here / "harvest.csv", index_label="id")
print(model.predict(fresh), model.predict_proba(fresh), sep="\n")
