// A chat client's side of an app, in the browser: the official bridge, and a frame under the specification's default policy.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'none'";

window.showApp = async (html, capabilities, input, result) => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  const hostContext = { theme: "dark", displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"], containerDimensions: { width: 720, maxHeight: 500 } };
  const bridge = (window.bridge = new AppBridge(null, { name: "test", version: "1" }, capabilities, { hostContext }));
  frame.sandbox = "allow-scripts";
  frame.width = "720";
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onupdatemodelcontext = async ({ content }) => ((window.modelContext = content), {});
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.onrequestdisplaymode = async ({ mode }) => ({ mode: (window.displayMode = mode) });
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
};
