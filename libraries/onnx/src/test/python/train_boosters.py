"""Trains small models on random tables, and writes each one's file, some rows, and what its library predicts for them.

The arguments are a folder and a seed. NAME.case is JSON: the model's file, its inputs, and the outputs that it must give.
"""

import json
import pathlib
import sys
import warnings

import lightgbm
import numpy as np
import pandas as pd
import xgboost

warnings.simplefilter("ignore")
folder = pathlib.Path(sys.argv[1])
random = np.random.default_rng(int(sys.argv[2]))
FRUIT = ["pear", "None", "NA", "crème brûlée", "漢字", "a b", *(f"kind {k}" for k in range(40))]


def table(rows):
    def some(values, share, replacement):
        return np.where(random.random(rows) < share, replacement, values)

    return pd.DataFrame({
        "gap": some(random.normal(size=rows), 0.2, np.nan),
        "zeros": some(some(random.normal(size=rows), 0.3, 0), 0.05, np.nan),
        "whole": random.normal(size=rows),
        "seconds": 1.7e9 + random.integers(0, 500, rows),
        "count": random.integers(0, 6, rows).astype(float),
        "fruit": pd.Categorical(random.choice(FRUIT + [None], rows), categories=random.permutation(FRUIT)),
        "size": pd.Categorical(random.choice([10, 20, 35, -4], rows)),
    })


train, test = table(600), table(150)
test.loc[::7, "whole"] = np.nan
test.loc[::11, "zeros"] = 1e-40
test.loc[::13, "count"] += [0.5, -0.5, 70, -9][random.integers(4)]
NUMBERS = ["gap", "zeros", "whole", "seconds", "count"]
signal = (
    train.gap.fillna(1) + (train.zeros == 0) + train.whole + (train.seconds - 1.7e9) / 250 + train["count"] % 2
    + train.fruit.cat.codes % 3 + train["size"].cat.codes % 2 - 3.5 + random.normal(size=len(train)) / 3
).to_numpy()
REAL, POSITIVE, SHARE = signal, np.exp(signal / 3), 1 / (1 + np.exp(-signal))
BINARY, CLASSES = (signal > 0.3).astype(int), np.digitize(signal, [-1, 0, 1])
TARGETS = np.c_[signal, train.whole * 9, signal**2]


def save(name, file, rows, **outputs):
    if isinstance(rows, pd.DataFrame):
        inputs = {
            column: ["" if pd.isna(cell) else cell for cell in rows[column]] if column == "fruit" else rows[column].astype(float).tolist()
            for column in rows
        }
    else:
        inputs = {"features": rows.ravel().tolist()}
    expected = {output: np.asarray(values, float).ravel().tolist() for output, values in outputs.items()}
    (folder / f"{name}.case").write_text(json.dumps({"model": file, "rows": len(rows), "inputs": inputs, "outputs": expected}))


def xgb(name, target, kind=xgboost.XGBRegressor, columns=None, fit=None, **options):
    x, rows = (train[columns], test[columns]) if columns else (train[NUMBERS].to_numpy(), test[NUMBERS].to_numpy())
    model = kind(**{"n_estimators": 6, "max_depth": 4, "n_jobs": 1, "enable_categorical": True, **options})
    model.fit(x, target, **(fit(x) if fit else {}))
    outputs = {"margins": model.predict(rows, output_margin=True)} if kind != xgboost.XGBRanker else {}
    if options.get("objective") == "binary:hinge":
        outputs["label"] = model.predict(rows)
    elif kind == xgboost.XGBClassifier:
        outputs.update(label=model.predict(rows), probabilities=model.predict_proba(rows))
    else:
        outputs["values"] = model.predict(rows)
    for suffix in "json", "ubj":
        model.save_model(folder / f"xgboost {name}.{suffix}")
        save(f"xgboost {name} in {suffix}", f"xgboost {name}.{suffix}", rows, **outputs)
    return model, rows


def lgb(name, target, kind=lightgbm.LGBMRegressor, tables=None, fit=None, **options):
    x, rows = tables or (train[NUMBERS].to_numpy(), test[NUMBERS].to_numpy())
    model = kind(**{"n_estimators": 6, "n_jobs": 1, "verbose": -1, "min_child_samples": 5, "min_data_per_group": 5, **options})
    model.fit(x, target, **(fit or {}))
    outputs = {"margins": model.predict(rows, raw_score=True)}
    if kind == lightgbm.LGBMClassifier:
        outputs.update(label=model.predict(rows), probabilities=model.predict_proba(rows))
    else:
        outputs["values"] = model.predict(rows)
    model.booster_.save_model(folder / f"lightgbm {name}.txt")
    save(f"lightgbm {name}", f"lightgbm {name}.txt", rows, **outputs)


def xgboost_models():
    classifier = xgboost.XGBClassifier
    for objective, target in {
        "reg:squarederror": REAL, "reg:squaredlogerror": POSITIVE, "reg:pseudohubererror": REAL, "reg:absoluteerror": REAL,
        "reg:logistic": SHARE, "binary:logitraw": BINARY, "binary:hinge": BINARY, "count:poisson": POSITIVE,
        "reg:gamma": POSITIVE, "reg:tweedie": POSITIVE, "survival:cox": POSITIVE,
    }.items():
        xgb(objective.replace(":", " "), target, objective=objective)
    levels = [0.1, 0.45, 0.5, 0.55, 0.9]
    xgb("quantiles", REAL, objective="reg:quantileerror", quantile_alpha=levels, learning_rate=1)
    xgb("expectiles", REAL, objective="reg:expectileerror", expectile_alpha=levels)
    for objective in "pairwise", "ndcg", "map":
        xgb(f"rank {objective}", BINARY, xgboost.XGBRanker, fit=lambda x: {"qid": np.arange(len(x)) // 20}, objective=f"rank:{objective}")
    xgb("binary", BINARY, classifier, NUMBERS)
    xgb("softprob", CLASSES, classifier)
    xgb("softmax", CLASSES, classifier, objective="multi:softmax")
    xgb("labels", (TARGETS > 1).astype(int), classifier)
    xgb("targets", TARGETS)
    xgb("vector leaves", TARGETS, columns=list(train), multi_strategy="multi_output_tree")
    xgb("vector classes", CLASSES, classifier, multi_strategy="multi_output_tree")
    xgb("categories", BINARY, classifier, list(train), max_cat_to_onehot=5)
    xgb("codes", REAL, feature_types=["q"] * 4 + ["c"], max_cat_to_onehot=1)
    xgb("dart", CLASSES, classifier, booster="dart", rate_drop=0.5)
    xgb("forest", CLASSES, classifier, num_parallel_tree=3, subsample=0.6)
    xgb("pruned", REAL, tree_method="exact", gamma=30, max_depth=7, enable_categorical=False)
    xgb("deep", REAL, max_depth=0, grow_policy="lossguide", max_leaves=400, min_child_weight=0, reg_lambda=0)
    model, rows = xgb(
        "early stopping", CLASSES, classifier, fit=lambda x: {"eval_set": [(x, CLASSES[::-1])], "verbose": False},
        n_estimators=30, early_stopping_rounds=4,
    )
    # A plain booster keeps the best iteration too, and predicts with all of its trees.
    model.get_booster().save_model(folder / "xgboost plain.json")
    save("xgboost plain", "xgboost plain.json", rows, probabilities=model.get_booster().inplace_predict(rows))
    data = xgboost.DMatrix(train[NUMBERS].to_numpy(), label_lower_bound=POSITIVE, label_upper_bound=POSITIVE * 2)
    booster = xgboost.train({"objective": "survival:aft", "nthread": 1}, data, 4)
    booster.save_model(folder / "xgboost aft.json")
    save("xgboost aft", "xgboost aft.json", rows, values=booster.inplace_predict(rows))


def lightgbm_models():
    classifier = lightgbm.LGBMClassifier
    for objective, target in {
        "regression": REAL, "regression_l1": REAL, "huber": REAL, "fair": REAL, "quantile": REAL, "mape": REAL, "poisson": POSITIVE,
        "gamma": POSITIVE, "tweedie": POSITIVE, "cross_entropy": SHARE, "cross_entropy_lambda": SHARE,
    }.items():
        lgb(objective, target, objective=objective)
    for objective in "lambdarank", "rank_xendcg":
        lgb(objective, CLASSES, lightgbm.LGBMRanker, fit={"group": [20] * 30}, objective=objective)
    lgb("custom", REAL, objective=lambda truth, guess: (guess - truth, np.ones_like(truth)))
    lgb("roots", REAL, reg_sqrt=True)
    lgb("binary", BINARY, classifier, (train[NUMBERS], test[NUMBERS]), sigmoid=0.7)
    lgb("multiclass", CLASSES, classifier)
    lgb("one against all", CLASSES, classifier, objective="multiclassova", sigmoid=2)
    lgb("dart", BINARY, classifier, boosting_type="dart", drop_rate=0.5, skip_drop=0)
    lgb("forest", CLASSES, classifier, boosting_type="rf", subsample=0.6, subsample_freq=1)
    lgb("zero as missing", REAL, zero_as_missing=True)
    lgb("nothing missing", REAL, use_missing=False)
    lgb("linear", REAL, tables=(train.drop(columns="seconds"), test.drop(columns="seconds")), linear_tree=True)
    lgb("no splits", REAL, min_child_samples=1000)
    lgb("deep", REAL, num_leaves=400, min_child_samples=1, min_data_in_bin=1)
    lgb("codes", REAL, fit={"categorical_feature": [4]})
    unseen = test.assign(fruit=test.fruit.cat.rename_categories({"pear": "quince"}), size=test["size"].cat.rename_categories({10: 11}))
    lgb("categories", BINARY, classifier, (train, unseen))
    lgb("categories among codes", REAL, tables=(train.assign(count=train["count"] + 50), test.assign(count=test["count"] + 50)),
        fit={"categorical_feature": ["count", "fruit", "size"]})
    ordered = [each.drop(columns="count").assign(size=each["size"].cat.as_ordered()) for each in (train, test)]
    lgb("ordered categories", REAL, tables=ordered)


xgboost_models()
lightgbm_models()
