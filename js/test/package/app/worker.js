import { cast } from './cast.js';

cast(2).then(postMessage, (error) => postMessage(String(error)));
