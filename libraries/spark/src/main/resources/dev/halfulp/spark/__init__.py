"""halfulp for PySpark. Give the bundle jar to both --jars and --py-files."""

from pyspark import keyword_only
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasInputCols, HasOutputCol, HasOutputCols
from pyspark.ml.util import JavaMLReadable, JavaMLWritable
from pyspark.ml.wrapper import JavaTransformer
from pyspark.sql import DataFrame

__all__ = ["OnnxTransformer", "TextEmbedder", "top_k_join"]


class OnnxTransformer(JavaTransformer, HasInputCols, HasOutputCols, JavaMLReadable, JavaMLWritable):
    """Adds a column for each output of an ONNX, XGBoost or LightGBM model. The rows are scored in the executors' JVMs."""

    modelPath = Param(Params._dummy(), "modelPath", "the model's file", TypeConverters.toString)
    batchSize = Param(
        Params._dummy(), "batchSize", "the most rows in a batch, or 0 to go by their size", TypeConverters.toInt
    )
    precision = Param(Params._dummy(), "precision", "full or fixed16", TypeConverters.toString)
    missing = Param(Params._dummy(), "missing", "a number that stands for a missing value", TypeConverters.toFloat)

    @keyword_only
    def __init__(self, *, modelPath=None, inputCols=None, outputCols=None, batchSize=0, precision=None, missing=None):
        super().__init__()
        self._java_obj = self._new_java_obj("dev.halfulp.spark.OnnxTransformer", self.uid)
        self._setDefault(batchSize=0, precision="full", missing=float("nan"))
        self._set(**{name: value for name, value in self._input_kwargs.items() if value is not None})

    def setModelPath(self, value):
        return self._set(modelPath=value)

    def getModelPath(self):
        return self.getOrDefault(self.modelPath)

    def setInputCols(self, value):
        return self._set(inputCols=value)

    def setOutputCols(self, value):
        return self._set(outputCols=value)

    def setBatchSize(self, value):
        return self._set(batchSize=value)

    def getBatchSize(self):
        return self.getOrDefault(self.batchSize)

    def setPrecision(self, value):
        return self._set(precision=value)

    def getPrecision(self):
        return self.getOrDefault(self.precision)

    def setMissing(self, value):
        return self._set(missing=value)

    def getMissing(self):
        return self.getOrDefault(self.missing)


class TextEmbedder(JavaTransformer, HasInputCol, HasOutputCol, JavaMLReadable, JavaMLWritable):
    """Adds a column with the vector of each row's text. The texts are embedded in the executors' JVMs."""

    modelPath = Param(Params._dummy(), "modelPath", "the sentence-transformers folder", TypeConverters.toString)
    modelFile = Param(Params._dummy(), "modelFile", "the ONNX file within the folder", TypeConverters.toString)
    truncatedCol = Param(Params._dummy(), "truncatedCol", "a new column that says which texts were cut", TypeConverters.toString)
    role = Param(Params._dummy(), "role", "document or query", TypeConverters.toString)
    precision = Param(Params._dummy(), "precision", "full or fixed16", TypeConverters.toString)
    prompt = Param(Params._dummy(), "prompt", "what goes before each text", TypeConverters.toString)
    maxTokens = Param(Params._dummy(), "maxTokens", "where texts are cut, or 0 for the model's setting", TypeConverters.toInt)

    @keyword_only
    def __init__(self, **params):
        super().__init__()
        self._java_obj = self._new_java_obj("dev.halfulp.spark.TextEmbedder", self.uid)
        self._setDefault(inputCol="text", outputCol="embedding")
        self.setParams(**params)

    def setParams(self, **params):
        return self._set(**params)


def top_k_join(queries, base, k, metric, storage="f32"):
    """The best k rows of the base for each query, as query, rank, id and score.

    Both tables have two columns: an id and a vector. The metric is "dot", "cosine" or "l2", and the storage "f32" or "f16".
    """
    halfulp = base.sparkSession._jvm.dev.halfulp
    joined = halfulp.spark.TopKJoin.join(
        queries._jdf, base._jdf, k, halfulp.scoring.Metric.valueOf(metric.upper()), halfulp.DType.valueOf(storage.upper())
    )
    return DataFrame(joined, base.sparkSession)
