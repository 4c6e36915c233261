// Plays the clip that clip.go records. Each picture depends on the controls alone, so scrubbing shows what playing does.
{
  const FLASH_MS = 450;
  const TRAIL_MS = 2000;
  const FOLLOW_THRESHOLDS = 30; // the width of the view round a followed avatar
  const FOLLOWED_COLOR = "#ff5c4d"; // no predictor's

  const [play, scrub, clock, speed, follow, following, data] =
    ["play", "scrub", "clock", "speed", "follow", "following", "clip"].map((id) => document.getElementById(id));
  const clip = JSON.parse(data.textContent);
  const panels = [...document.querySelectorAll(".panels figure")];
  let now = 0;
  let frame = null; // the pending animation frame, while playing

  const seconds = (ms) => (ms / 1000).toFixed(1);
  const placeOf = ([, x, y]) => [x, y];

  // Where a stretch of keyframes is at a time within it.
  const placeAt = (stretch, time) => {
    const i = stretch.findLastIndex(([t]) => t <= time);
    const [[t0, ...from], [t1, ...to]] = [stretch[i], stretch[i + 1] ?? stretch[i]];
    const share = t1 > t0 ? (time - t0) / (t1 - t0) : 0;
    return from.map((v, axis) => v + share * (to[axis] - v));
  };

  // The points from now back along a route. There are none while its avatar is absent.
  const trailOf = (route) => {
    const stretch = route?.findLast(([[t]]) => t <= now);
    if (!stretch || now > stretch.at(-1)[0] + FLASH_MS) return [];
    const since = Math.max(now - TRAIL_MS, stretch[0][0]);
    const between = stretch.filter(([t]) => t > since && t < now).map(placeOf);
    return [placeAt(stretch, now), ...between.reverse(), placeAt(stretch, since)];
  };

  // A followed avatar that is absent is looked for among everyone.
  const camera = (followed) => {
    const [centre] = trailOf(followed?.route);
    if (!centre) return { centre: [clip.side / 2, clip.side / 2], side: clip.side };
    return { centre, side: Math.min(Math.max(FOLLOW_THRESHOLDS * clip.threshold, clip.side / 6), clip.side / 2) };
  };

  const describe = (followed) => {
    if (!followed) return "The counts are of every avatar in the clip.";
    if (trailOf(followed.route).length > 0) return `The counts are of ${followed.name} alone.`;
    const next = followed.route.find(([[t]]) => t > now);
    const when = next ? `It appears at ${seconds(next[0][0])} s.` : `It left at ${seconds(followed.route.at(-1).at(-1)[0])} s.`;
    return `${followed.name} is not in the game now. ${when}`;
  };

  // A painter takes points in the clip's steps, and sizes in CSS pixels, which a small panel shrinks.
  const painterFor = (canvas, { centre, side }) => {
    const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    const g = canvas.getContext("2d");
    g.clearRect(0, 0, pixels, pixels);
    g.lineCap = g.lineJoin = "round";
    const dot = devicePixelRatio * Math.min(Math.sqrt(canvas.clientWidth / 320), 1);
    const place = ([x, y]) => [pixels * (0.5 + (x - centre[0]) / side), pixels * (0.5 - (y - centre[1]) / side)];
    const begin = (color, alpha, width) => {
      g.strokeStyle = g.fillStyle = color;
      g.globalAlpha = alpha;
      g.lineWidth = width * dot;
      g.beginPath();
    };
    return {
      line(points, color, alpha, width) {
        begin(color, alpha, width);
        for (const point of points) g.lineTo(...place(point));
        g.stroke();
      },
      circle(point, radius, color, alpha, filled) {
        begin(color, alpha, 2);
        g.arc(...place(point), radius * dot, 0, 2 * Math.PI);
        if (filled) g.fill();
        else g.stroke();
      },
      text(point, above, words, color) {
        begin(color, 1, 1);
        g.font = `600 ${12 * devicePixelRatio}px sans-serif`;
        g.textAlign = "center";
        const [x, y] = place(point);
        g.fillText(words, x, y - above * dot, pixels);
      },
    };
  };

  // The true avatars' routes outline the level.
  const drawGround = (painter) => {
    for (let at = 0; at <= clip.side; at += clip.side / 10) {
      painter.line([[at, 0], [at, clip.side]], "#fff", 0.04, 1);
      painter.line([[0, at], [clip.side, at]], "#fff", 0.04, 1);
    }
    for (const stretch of clip.avatars.flatMap(({ route }) => route)) painter.line(stretch.map(placeOf), "#fff", 0.1, 1);
  };

  const drawAvatar = (painter, color, trail) => {
    if (trail.length === 0) return;
    painter.line(trail, color, 0.4, 1.5);
    painter.circle(trail[0], 3.5, color, 1, true);
  };

  const markFollowed = (painter, name, [place]) => {
    if (!place) return;
    painter.circle(place, 11, FOLLOWED_COLOR, 1, false);
    painter.text(place, 17, name, FOLLOWED_COLOR);
  };

  // Updated is the time of the update to flash for, if there is one.
  const drawReplica = (painter, color, trail, [truth], updated) => {
    if (truth) {
      painter.line([trail[0] ?? truth, truth], "#fff", 0.8, 1);
      painter.circle(truth, 2, "#fff", 0.8, true);
    }
    drawAvatar(painter, color, trail);
    const age = (now - updated) / FLASH_MS;
    if (age < 1 && trail.length > 0) {
      painter.circle(trail[0], 6 + 9 * age, color, 0.35 * (1 - age), true);
      painter.circle(trail[0], 6 + 9 * age, color, 1 - age, false);
    }
  };

  const drawReplicas = (painter, panel, followed) => {
    const [option] = panel.querySelector("select").selectedOptions;
    panel.className = `replicas ${option.className}`;
    const { color } = getComputedStyle(panel);
    const { snapshots, routes, sent } = clip.predictors[option.value];
    let count = 0;
    clip.avatars.forEach((avatar, i) => {
      const times = sent[i].filter((t) => t <= now);
      if (!followed || avatar === followed) count += times.length;
      drawReplica(painter, color, trailOf(routes[i]), trailOf(avatar.route), snapshots ? undefined : times.at(-1));
    });
    if (followed) markFollowed(painter, followed.name, trailOf(routes[follow.value]));
    panel.querySelector(".sent").textContent = count;
    panel.querySelector(".counted").textContent = (snapshots ? "snapshot" : "update") + (count === 1 ? "" : "s");
  };

  const drawTruth = (painter, followed) => {
    for (const { route } of clip.avatars) drawAvatar(painter, "#fff", trailOf(route));
    if (followed) markFollowed(painter, followed.name, trailOf(followed.route));
  };

  const draw = () => {
    const followed = clip.avatars[follow.value];
    for (const panel of panels) {
      const painter = painterFor(panel.querySelector("canvas"), camera(followed));
      drawGround(painter);
      if (panel.matches(".replicas")) drawReplicas(painter, panel, followed);
      else drawTruth(painter, followed);
    }
    scrub.value = now;
    clock.textContent = scrub.ariaValueText = `${seconds(now)} / ${seconds(clip.length)} s`;
    // A screen reader speaks the status each time that it is set.
    if (following.textContent !== describe(followed)) following.textContent = describe(followed);
  };

  const pause = () => {
    cancelAnimationFrame(frame);
    frame = null;
    play.textContent = "Play";
  };

  const start = () => {
    if (now >= clip.length) now = 0;
    play.textContent = "Pause";
    let before = null;
    const advance = (time) => {
      // A hidden tab gets no frames, and should not skip ahead when it returns.
      now = Math.min(now + Math.min(time - (before ?? time), 250) * speed.value, clip.length);
      before = time;
      draw();
      if (now < clip.length) frame = requestAnimationFrame(advance);
      else pause();
    };
    frame = requestAnimationFrame(advance);
  };

  const seek = (time) => {
    pause();
    now = Math.min(Math.max(time, 0), clip.length);
    draw();
  };

  play.addEventListener("click", () => (frame === null ? start() : pause()));
  scrub.addEventListener("input", () => seek(scrub.valueAsNumber));
  scrub.addEventListener("keydown", (event) => {
    // The slider's own step, a millisecond, is too fine for a key.
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    seek(now + 200 * direction);
  });
  play.form.addEventListener("change", draw);
  play.form.addEventListener("submit", (event) => event.preventDefault()); // as Enter on the slider would
  addEventListener("resize", draw);
  draw();
}
