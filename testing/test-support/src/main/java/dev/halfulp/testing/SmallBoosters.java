package dev.halfulp.testing;

/** Files of LightGBM's and XGBoost's with one tree, whose results can be worked out by hand. */
public final class SmallBoosters {
    /** A pear goes to 1, and any other fruit to 2 or, if its sugar is above 0.1 or missing, to 4. */
    public static final String LIGHTGBM = """
            tree
            version=v4
            num_class=1
            num_tree_per_iteration=1
            max_feature_idx=1
            objective=regression
            feature_names=sugar fruit
            feature_infos=[0:1] -1:0:1
            tree_sizes=200

            Tree=0
            num_leaves=3
            num_cat=1
            split_feature=1 0
            threshold=0 0.10000000000000001
            decision_type=1 8
            left_child=-1 -2
            right_child=1 -3
            leaf_value=1 2 4
            cat_boundaries=0 1
            cat_threshold=2
            is_linear=0

            end of trees

            parameters:
            [categorical_feature: 1]
            end of parameters

            pandas_categorical:[["fig", "pear"]]
            """;

    /** The tree of {@link #LIGHTGBM}, with the test {@code sugar < 0.1f}. */
    public static final String XGBOOST = """
            {"learner": {"attributes": {}, "feature_names": ["sugar", "fruit"],
             "gradient_booster": {"name": "gbtree", "model": {
              "cats": {"enc": [{"offsets": [], "values": []}, {"offsets": [0, 3, 7], "values": [102, 105, 103, 112, 101, 97, 114]}]},
              "gbtree_model_param": {"num_trees": "1"}, "tree_info": [0],
              "trees": [{"tree_param": {"num_nodes": "5", "size_leaf_vector": "1"},
               "left_children": [1, 3, -1, -1, -1], "right_children": [2, 4, -1, -1, -1], "split_indices": [1, 0, 0, 0, 0],
               "split_conditions": [NaN, 1E-1, 1E0, 2E0, 4E0], "default_left": [1, 0, 0, 0, 0], "split_type": [1, 0, 0, 0, 0],
               "categories": [1], "categories_nodes": [0], "categories_segments": [0], "categories_sizes": [1]}]}},
             "learner_model_param": {"base_score": "[0E0]", "num_class": "0", "num_feature": "2", "num_target": "1"},
             "objective": {"name": "reg:squarederror"}}, "version": [3, 4, 2]}""";

    /** As XGBoost 1 wrote a classifier: DART around the trees, booleans, one base score, and the estimator's own labels and sentinel. */
    public static final String OLD_XGBOOST = """
            {"learner": {"attributes": {"scikit_learn": "{\\"classes_\\": [\\"no\\", \\"yes\\"], \\"missing\\": -999.0}"},
             "gradient_booster": {"name": "dart", "weight_drop": [0.5], "gbtree": {"model": {
              "gbtree_model_param": {"num_trees": "1"}, "tree_info": [0],
              "trees": [{"tree_param": {"num_nodes": "3", "size_leaf_vector": "0"},
               "left_children": [1, -1, -1], "right_children": [2, -1, -1], "split_indices": [0, 0, 0],
               "split_conditions": [0.0, -2.0, 6.0], "default_left": [false, false, false]}]}}},
             "learner_model_param": {"base_score": "5E-1", "num_class": "0", "num_feature": "1"},
             "objective": {"name": "binary:logistic"}}, "version": [1, 3, 3]}""";

    private SmallBoosters() {}
}
