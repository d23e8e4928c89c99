// Appended to MiniWoB++'s core.js: seeds the episode, and reports the page's own reward to the fixture server.
{
  const { core, location } = window;
  const { startEpisodeReal, endEpisode } = core;

  core.startEpisodeReal = () => {
    Math.seedrandom(new URLSearchParams(location.search).get("seed"));
    // The tests judge what was done, not how fast.
    core.EPISODE_MAX_TIME = 600_000;
    startEpisodeReal();
  };

  core.endEpisode = (reward, ...rest) => {
    const request = new XMLHttpRequest();
    request.open("POST", "/note", false);
    request.send(JSON.stringify(reward));
    endEpisode(reward, ...rest);
  };
}
