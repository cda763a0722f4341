"""A user's program, which PySparkIT submits. It takes a model, a table, a folder for its results and a text model."""

import os
import sys

from dev.halfulp.spark import OnnxTransformer, TextEmbedder, top_k_join
from pyspark.errors import IllegalArgumentException
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import SparkSession

model, table, results, text_model = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()
rows = spark.read.parquet(table)

transformer = OnnxTransformer(modelPath=model, outputCols=["label", "p"]).setBatchSize(50).setMissing(-999)
Pipeline(stages=[transformer]).fit(rows).save(results + "/pipeline")
os.remove(model)
loaded = PipelineModel.load(results + "/pipeline")
assert loaded.stages[0].getBatchSize() == 50
assert loaded.stages[0].getMissing() == -999
assert rows.where("firmness is null").count() > 0
loaded.transform(rows.fillna(-999, ["firmness"]).repartition(3)).select("id", "label", "p").write.parquet(results + "/scores")

try:
    loaded.transform(rows.drop("sugar"))
except IllegalArgumentException as refusal:
    print(refusal)

vectors = rows.selectExpr("id", "array(round(sugar), nvl(round(firmness), 0))")
top_k_join(vectors.where("id like '%77'"), vectors, 5, "cosine").write.parquet(results + "/hits")

texts = spark.sql("select 'pear' as body")
Pipeline(stages=[TextEmbedder(modelPath=text_model, inputCol="body", truncatedCol="cut", maxTokens=4)]).fit(texts).save(results + "/text")
embedded = PipelineModel.load(results + "/text").transform(texts).first()
assert (len(embedded.embedding), embedded.cut) == (64, True)
