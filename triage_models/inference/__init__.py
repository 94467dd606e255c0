"""From a model folder and a patient to an Assessment: features, prediction and SHAP."""
