# The study of He, Demartini and Gadiraju (CHI 2025) as they ran it, without the other preset's improvements.
based_on: plan-then-execute
settings:
  assistant: llm
  plan_source: fixed
  prompt_style: original
  temperature: 0.7
  move_and_undo: false
  may_decline: false
  retry_restores_world: false
task_order: random
accuracy: acc_e_ordered
compare_with: he-2025
# The paper's four hypotheses. Its alpha of .0125 is .05 shared among them, so no p is corrected again.
correction: none
hypotheses:
  - id: H1
    claim: People who can edit the plan trust it more aptly.
    outcome: ct_p
    factor: planning
    contrast: [UP, AP]
    direction: higher
  - id: H2
    claim: More tasks end well when people can edit the plan.
    outcome: acc_e_ordered
    factor: planning
    contrast: [UP, AP]
    direction: higher
  - id: H3
    claim: People who decide on each action trust the result more aptly.
    outcome: ct_e
    factor: execution
    contrast: [UE, AE]
    direction: higher
    only: {plan_worsened: false}
  - id: H4
    claim: More tasks end well when people decide on each action.
    outcome: acc_e_ordered
    factor: execution
    contrast: [UE, AE]
    direction: higher
    only: {plan_worsened: false}
