"""A casino now and then swaps its fair die for a loaded one. We see only the rolls.

Baum-Welch recovers both dice from the rolls, and Viterbi finds when each was used.
"""

from qiaopin import HMM

FACES = [1, 2, 3, 4, 5, 6]
CASINO = HMM(
    start=[1, 0],
    transitions=[[0.98, 0.02], [0.04, 0.96]],
    emissions=[[1 / 6] * 6, [0.1] * 5 + [0.5]],
    states=["fair", "loaded"],
    symbols=FACES,
)

rolls, dice = zip(*CASINO.sample(20_000), strict=True)

# Baum-Welch climbs to the nearest peak, so try a few starting points and keep the highest.
runs = [HMM.random(2, FACES, seed).baum_welch([rolls], steps=400) for seed in range(3)]
model = max(runs, key=lambda run: run.log_likelihoods[-1]).model
loaded = model.emissions[:, FACES.index(6)].argmax()  # the states come out unnamed

for name, state in ("fair", 1 - loaded), ("loaded", loaded):
    chances = " ".join(f"{chance:.2f}" for chance in model.emissions[state])
    print(f"{name} die: {chances}; kept with probability {model.transitions[state, state]:.2f}")

found = ["loaded" if state == loaded else "fair" for state in model.viterbi(rolls).states]
right = sum(guess == die for guess, die in zip(found, dice, strict=True))
print(f"Viterbi names the right die for {right / len(rolls):.0%} of the rolls")

shown = slice(dice.index("loaded"), dice.index("loaded") + 90)
print("rolls  ", "".join(map(str, rolls[shown])))
for title, names in ("used   ", dice), ("Viterbi", found):
    print(title, "".join("L" if name == "loaded" else "." for name in names[shown]))
