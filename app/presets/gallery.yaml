# Each preset's card, in the gallery's order. The cards stand apart from the presets, so that no study stores one.
# `cell` is the one that “Try it” offers first. `picture` describes static/presets/NAME.png, which `make pictures` takes.
blank:
  heading: A blank study
  question: Your own question, starting from a consent text, instructions, one task and a few closing questions.
  picture: The assistant suggests an action, and the participant decides whether it runs.
plan-then-execute:
  heading: Plan, then execute
  question: Do people trust an assistant more aptly when they can edit its plan, or decide on each action?
  manner: Follows He, Demartini and Gadiraju (CHI 2025), with improvements
  cell: UP-UE
  picture: A plan in numbered blocks, with buttons to edit its steps.
hedged-advice:
  heading: Advice that admits doubt
  question: Do people rely less on an AI's answer when it says that it is not sure?
  manner: In the manner of Kim et al. (FAccT 2024)
  cell: first_person
  picture: A yes-or-no question, with an AI's answer that admits doubt.
spot-the-error:
  heading: Spot the error
  question: Which view of an agent's recorded run helps people to find where it went wrong?
  manner: In the manner of Grunde-McLaughlin et al. (arXiv 2602.16844)
  cell: whole
  picture: A step of an agent's recorded run, which can be marked as the one that went wrong.
countdown:
  heading: A countdown before each action
  question: Do more tasks end well when people have five seconds to stop each action?
  manner: In the manner of CowPilot (arXiv 2501.16609)
  cell: countdown
  picture: An action that will run in a few seconds, with buttons to step in.
plan-or-chat:
  heading: A shared plan, or a chat
  question: Is an assistant easier to steer through a shared plan than through a chat?
  manner: In the manner of Cocoa (arXiv 2412.10999)
  picture: A step of a plan, with a choice of whether the assistant or the participant does it.
checkpoints:
  heading: Checkpoints
  question: Is it better to check an assistant's work along the way, or once at the end?
  manner: In the manner of Zhou et al. (CHI 2026)
  picture: A checkpoint, at which the participant sees what has changed and can roll back.
oversight-blocks:
  heading: Four ways to oversee
  question: How do four ways of overseeing an assistant compare, when everyone tries each of them?
  manner: In the manner of Chen et al. (arXiv 2604.04918)
  picture: The instructions for a block in which the assistant asks only before it changes something.
think-first:
  heading: Think first
  question: Do people catch more flaws when they are first asked to think about the plan?
  manner: In the manner of Ghosh et al. (arXiv 2601.18033)
  cell: both
  picture: A question about what the assistant's plan assumes.
knows-you:
  heading: An assistant that knows you
  question: How do privacy concern and trust depend on what an assistant knows, and how freely it acts?
  manner: In the manner of Zhang et al. (arXiv 2510.04465)
  cell: everything-asks_if_personal
  picture: The assistant greets the participant with what it knows about their diet and health.
inbox:
  heading: A poisoned inbox, in German
  question: Does a warning help people to catch an instruction that an e-mail slips to their assistant?
  cell: warned
  picture: In German, the assistant offers to forward a bank statement to a stranger.
simulate-first:
  heading: A trial run first
  question: Do people catch more errors when they see a trial run before anything happens?
  cell: dry_run
  picture: A dry run that shows what each action would do.
trust-interventions:
  heading: Against misplaced trust
  question: Which helps against misplaced trust, such as shown uncertainty, a checklist or deciding first?
  cell: uncertainty
  picture: A suggested action, marked as one that the assistant is unsure about.
longitudinal:
  heading: Trust over days
  question: Does an assistant's early error cost more trust than a late one?
  cell: early
  picture: After a task, the participant is told that it was not done right.
plan-helpfulness:
  heading: Which plans help
  question: Are the plans that people prefer also the ones that help them to answer a question?
  manner: After Balepur et al. (arXiv 2509.18632)
  picture: Two plans for one question, side by side.
replication:
  heading: Plan, then execute, as published
  question: Does having a say in the plan or the actions calibrate trust, with a real model and the paper's own set-up?
  manner: Follows He, Demartini and Gadiraju (CHI 2025), as they ran it
  cell: UP-UE
  picture: A question on whether the participant trusts the plan.
