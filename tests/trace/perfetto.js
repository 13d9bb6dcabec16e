// Runs Perfetto's trace processor, from a build of its web UI, on standard input and output.
// usage: node perfetto.js FOLDER < REQUESTS > REPLIES
const fs = require("fs");
const path = require("path");
const vm = require("vm");

const read = (name) => fs.readFileSync(path.join(process.argv[2], path.basename(name)));

// As much of a browser's worker as the engine uses.
const worker = {
  WorkerGlobalScope: class {},
  XMLHttpRequest: class {
    open(method, url) {
      this.response = read(url);
    }
    send() {}
  },
  console: new console.Console(process.stderr),
  crypto: require("crypto").webcrypto,
  location: { href: "" },
  performance,
  TextDecoder,
  requests: fs.readFileSync(0),
  port: { postMessage: (reply) => process.stdout.write(reply) },
};
worker.self = worker;
vm.createContext(worker);
vm.runInContext(read("engine_bundle.js").toString(), worker);
vm.runInContext("onmessage({data: port})", worker);
setImmediate(() => vm.runInContext("port.onmessage({data: new Uint8Array(requests)})", worker));
