from accounts.events import CustomsChoice, Policy
from accounts.operations.settings import change_settings


def build(dept):
    policy = Policy(**{name: getattr(dept.department, name) for name in Policy.model_fields})
    change_settings(dept.system, policy=policy, customs=CustomsChoice(paper_size="letter"))
