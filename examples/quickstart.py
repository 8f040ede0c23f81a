"""Learn rules from the Wisconsin breast cancer data that scikit-learn ships, and test them."""

from sklearn.datasets import load_breast_cancer
from sklearn.metrics import balanced_accuracy_score, recall_score, roc_auc_score
from sklearn.model_selection import train_test_split

from pymoo_fuzzy import FuzzyRuleClassifier

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
y = y.map({0: "malignant", 1: "benign"}).rename("tumour")
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

model = FuzzyRuleClassifier(max_rules=4, random_state=0).fit(X_train, y_train)
print(model.knowledge_base_)

predicted = model.predict(X_test)
print(
    f"On {len(X_test)} held-out rows:",
    f"balanced accuracy {balanced_accuracy_score(y_test, predicted):.3f},",
    f"malignant recall {recall_score(y_test, predicted, pos_label='malignant'):.3f},",
    f"ROC AUC {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}",
)
