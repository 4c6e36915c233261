// Plays the clip that clip.go records. Each picture depends on the time alone, so scrubbing shows what playing does.
{
  const FLASH_MS = 450;
  const TRAIL_MS = 2000;
  const FOLLOW_THRESHOLDS = 30; // the width of the view round a followed avatar

  const [play, scrub, clock, speed, follow, data] =
    ["play", "scrub", "clock", "speed", "follow", "clip"].map((id) => document.getElementById(id));
  const clip = JSON.parse(data.textContent);
  const panels = [...document.querySelectorAll(".panels figure")].map((figure) => ({
    canvas: figure.querySelector("canvas"),
    predictor: figure.querySelector("select"),
    updates: figure.querySelector(".updates"),
    color: getComputedStyle(figure).color,
  }));
  let now = 0;
  let frame = null; // the pending animation frame, while playing

  const joined = (avatar, i) => i > 0 && i < avatar.t.length && !avatar.jumps?.includes(i);
  const latest = (avatar) => avatar.t.findLastIndex((t) => t <= now);

  // The point at a sample: the avatar's own, or its replica's if one is given.
  const pointAt = (avatar, replica, i) =>
    [avatar.x[i] + (replica?.dx[i] ?? 0), avatar.y[i] + (replica?.dy[i] ?? 0)];

  // Every unbroken stretch of the true avatars' ways, which outline the level.
  const routes = clip.avatars.flatMap((avatar) => {
    const points = avatar.t.map((_, i) => pointAt(avatar, null, i));
    return [0, ...(avatar.jumps ?? [])].map((start, k, starts) => points.slice(start, starts[k + 1]));
  });

  // The points from now back along the trail. There are none while the avatar is absent.
  const trailOf = (avatar, replica) => {
    const i = latest(avatar);
    const seen = (k) => !replica?.unseen?.includes(k);
    if (i < 0 || !seen(i)) return [];
    const points = [pointAt(avatar, replica, i)];
    if (joined(avatar, i + 1)) {
      const share = (now - avatar.t[i]) / (avatar.t[i + 1] - avatar.t[i]);
      const next = pointAt(avatar, replica, i + 1);
      points.unshift(points[0].map((v, axis) => v + share * (next[axis] - v)));
    } else if (now - avatar.t[i] > FLASH_MS) {
      return [];
    }
    for (let k = i; joined(avatar, k) && seen(k - 1) && now - avatar.t[k] < TRAIL_MS; k--) {
      points.push(pointAt(avatar, replica, k - 1));
    }
    return points;
  };

  const camera = () => {
    const avatar = clip.avatars[follow.value];
    if (!avatar) return { centre: [clip.side / 2, clip.side / 2], side: clip.side };
    return {
      centre: trailOf(avatar)[0] ?? pointAt(avatar, null, Math.max(latest(avatar), 0)),
      side: Math.min(Math.max(FOLLOW_THRESHOLDS * clip.threshold, clip.side / 12), clip.side / 2),
    };
  };

  // A pen takes points in the clip's steps, and sizes in CSS pixels, which a small panel shrinks.
  const penFor = (canvas, { centre, side }) => {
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
    };
  };

  const drawGround = (pen) => {
    for (let at = 0; at <= clip.side; at += clip.side / 10) {
      pen.line([[at, 0], [at, clip.side]], "#fff", 0.04, 1);
      pen.line([[0, at], [clip.side, at]], "#fff", 0.04, 1);
    }
    for (const route of routes) pen.line(route, "#fff", 0.1, 1);
  };

  // Returns how many updates the avatar has had so far.
  const drawAvatar = (pen, color, avatar, replica) => {
    const trail = trailOf(avatar, replica);
    const sent = replica?.sent?.filter((i) => avatar.t[i] <= now) ?? [];
    if (trail.length === 0) return sent.length;
    pen.line(trail, color, 0.4, 1.5);
    if (replica) {
      const [truth] = trailOf(avatar);
      pen.line([trail[0], truth], "#fff", 0.8, 1);
      pen.circle(truth, 2, "#fff", 0.8, true);
    }
    pen.circle(trail[0], 3.5, color, 1, true);
    const age = (now - avatar.t[sent.at(-1)]) / FLASH_MS;
    if (age < 1) {
      pen.circle(trail[0], 6 + 9 * age, color, 0.35 * (1 - age), true);
      pen.circle(trail[0], 6 + 9 * age, color, 1 - age, false);
    }
    return sent.length;
  };

  const draw = () => {
    const view = camera();
    for (const { canvas, predictor, updates, color } of panels) {
      const pen = penFor(canvas, view);
      const replicas = predictor && clip.replicas[predictor.value];
      drawGround(pen);
      const sent = clip.avatars.reduce((sum, avatar, i) => sum + drawAvatar(pen, color, avatar, replicas?.[i]), 0);
      if (updates) updates.textContent = sent;
    }
    scrub.value = now;
    clock.textContent = `${(now / 1000).toFixed(1)} / ${(clip.length / 1000).toFixed(1)} s`;
    scrub.ariaValueText = clock.textContent;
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
  document.querySelector(".player").addEventListener("change", draw);
  addEventListener("resize", draw);
  draw();
}
