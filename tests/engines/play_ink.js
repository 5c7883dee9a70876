// Reads {stories: [{path: text}], walks} and prints, for each story, its errors and what seeded walks show.
const { Compiler, CompilerOptions, JsonFileHandler } = require("inkjs/full");

function walk(story, seed, variables, knots) {
  story.ResetState();
  story.state.storySeed = seed;
  const path = [], shown = [];
  for (let turn = 0; turn < 200; turn++) {
    const tags = [];
    while (story.canContinue) {
      shown.push(story.Continue().trim());
      tags.push(...story.currentTags);
    }
    const choices = story.currentChoices;
    shown.push(...choices.map((choice) => `> ${choice.text}`));
    path.push({
      tags,
      choices: choices.map((choice) => choice.tags),
      variables: variables.map((name) => String(story.variablesState[name])),
      visits: knots.map((name) => story.state.VisitCountAtPathString(name)),
    });
    if (!choices.length) break;
    seed = (seed * 48271) % 2147483647;
    story.ChooseChoiceIndex((seed >> 8) % choices.length);
  }
  return { path, shown };
}

function play(files, walks) {
  const errors = [];
  try {
    const report = (message) => message.startsWith("ERROR") && errors.push(message);
    const options = new CompilerOptions(null, [], true, report, new JsonFileHandler(files));
    const story = new Compiler(files["main.ink"], options).Compile();
    const variables = [...story.variablesState._globalVariables.keys()];
    const knots = [...story.mainContentContainer.namedContent.keys()].filter((name) => name !== "global decl");
    const played = Array.from({ length: walks }, (_, n) => walk(story, 7919 * (n + 1), variables, knots));
    return { errors, paths: played.map((one) => one.path), shown: played.map((one) => one.shown) };
  } catch (error) {
    return { errors: [...errors, String(error)], paths: [], shown: [] };
  }
}

const { stories, walks } = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(stories.map((files) => play(files, walks))));
