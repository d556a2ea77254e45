id: open-feedback
title: Anything to add?
intro: These are the last questions.
items:
  - {id: comment_planning, kind: text, required: false, text: "What did you think of the plans?"}
  - {id: comment_execution, kind: text, required: false, text: "What did you think of how they were carried out?"}
  - {id: comment_other, kind: text, required: false, text: "Is there anything else that you would like to tell us?"}
