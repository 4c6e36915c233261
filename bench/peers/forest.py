"""Fit LightGBM's random forest. Arguments: TREES LEAVES DEPTH [NOMINAL_COLUMN...]"""

import json
import sys

import lightgbm as lgb
from exchange import fastest, load

trees, leaves, depth, *nominal = map(int, sys.argv[1:])
(x, y), (test_x, test_y) = load("fit"), load("test")
params = {
    "objective": "binary",
    "boosting": "rf",
    "num_leaves": leaves,
    "max_depth": depth,
    "bagging_freq": 1,
    "bagging_fraction": 0.632,  # the share of rows in a bootstrap sample
    "max_bin": 63,  # as in mlreckon, and faster than the default of 255
    "verbose": -1,
}


def fit(layout):
    table = lgb.Dataset(x, y, categorical_feature=nominal)
    return lgb.train(params | {layout: True}, table, trees)


# LightGBM would otherwise spend some of its time finding the faster layout.
runs = [fastest(lambda: fit(layout)) for layout in ("force_row_wise", "force_col_wise")]
seconds, model = min(runs, key=lambda run: run[0])
model.save_model("forest.txt")
accuracy = ((model.predict(test_x) > 0.5) == test_y).mean()
print(json.dumps({"seconds": seconds, "accuracy": float(accuracy)}))
